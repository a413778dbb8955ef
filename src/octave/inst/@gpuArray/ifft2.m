## Y = ifft2 (G, M, N)
##
## The inverse discrete Fourier transform along the first two dimensions.
##
## Example:
##   assert (gather (ifft2 (gpuArray (single ([4 -2])))), single ([1 3]), 1e-6)

function Y = ifft2 (G, m = rows (G), n = columns (G))
  require (isscalar (m) && isscalar (n) && isnumeric (m) && isnumeric (n));
  Y = fourier_sized (true, G, [double(gather (m)), double(gather (n)), size(G)(3:end)], [1 2]);
endfunction
