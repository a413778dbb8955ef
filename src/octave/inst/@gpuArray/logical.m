## TF = logical (G)
##
## Whether each element is not zero.  NaN is an error.
##
## Example:
##   assert (gather (logical (gpuArray (single ([2 0])))), [true false])

function TF = logical (G)
  TF = __switchcl__ ("cast", G, "logical");
endfunction
