## Y = fft2 (G, M, N)
##
## The discrete Fourier transform along the first two dimensions.
##
## Example:
##   assert (gather (fft2 (gpuArray (single ([1 3])))), single ([4 -2]), 1e-6)

function Y = fft2 (G, m = rows (G), n = columns (G))
  require (isscalar (m) && isscalar (n) && isnumeric (m) && isnumeric (n));
  Y = fourier_sized (false, G, [double(gather (m)), double(gather (n)), size(G)(3:end)], [1 2]);
endfunction
