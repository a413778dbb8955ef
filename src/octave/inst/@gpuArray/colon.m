## R = colon (FIRST, STEP, LAST)
## R = FIRST:STEP:LAST
##
## A range on the device of the gpuArray among its ends.
##
## Example:
##   assert (gather (1:gpuArray (3)), 1:3)

function R = colon (varargin)
  R = __switchcl__ ("range", varargin{:});
endfunction
