## H = cast (G, CLASS)
##
## Convert the elements to a numeric class, or to logical.
##
## Example:
##   assert (gather (cast (gpuArray (single (2.5)), "int8")), int8 (3))

function H = cast (G, class_name)
  H = __switchcl__ ("cast", G, class_name);
endfunction
