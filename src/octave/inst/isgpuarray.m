## TF = isgpuarray (X)
##
## Whether X is a gpuArray.
##
## Example:
##   assert (isgpuarray (gpuArray (single (1)) + 1) && ! isgpuarray (2))
##
## See also: gpuArray, classUnderlying.

function tf = isgpuarray (X)
  if (nargin != 1)
    fail ("argument", "isgpuarray takes one value");
  endif
  tf = isa (X, "gpuArray");
endfunction
