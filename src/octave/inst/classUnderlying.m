## NAME = classUnderlying (G)
##
## The class of a gpuArray's elements; for any other value, its class.
##
## Example:
##   assert (classUnderlying (gpuArray (single (1)) > 0), "logical")
##
## See also: gpuArray, isgpuarray.

function name = classUnderlying (G)
  if (nargin != 1)
    fail ("argument", "classUnderlying takes one array");
  elseif (isgpuarray (G))
    name = __switchcl__ ("class", G);
  else
    name = class (G);
  endif
endfunction
