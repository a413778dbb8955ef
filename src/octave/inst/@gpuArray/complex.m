## Z = complex (RE, IM)
## Z = complex (G)
##
## A complex array, even if its imaginary parts are zero.
##
## Example:
##   assert (gather (complex (gpuArray (single (1)), 2)), single (1 + 2i))

function Z = complex (re, im = false)
  if (nargin == 1 && iscomplex (re))
    Z = re;
  else
    Z = __switchcl__ ("binary", "complex", re, im);
  endif
endfunction
