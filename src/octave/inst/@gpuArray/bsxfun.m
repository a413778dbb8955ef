## C = bsxfun (F, A, B)
##
## Apply one of Octave's elementwise functions of two arrays, which broadcast
## anyway.
##
## Example:
##   assert (gather (bsxfun (@plus, gpuArray (single ([1 2])), [0; 2])), single ([1 2; 3 4]))

function C = bsxfun (f, A, B)
  broadcasting = {"plus", "minus", "times", "rdivide", "ldivide", "power", "max", "min", "mod", ...
                  "rem", "atan2", "hypot", "eq", "ne", "lt", "le", "gt", "ge", "and", "or"};
  if (is_function_handle (f))
    f = func2str (f);
  endif
  if (strcmp (f, "xor"))  # it calls bsxfun itself
    C = logical (A) != logical (B);
  elseif (any (strcmp (f, broadcasting)))
    C = feval (f, A, B);
  else
    error ("switchcl:unsupported", "switchcl: unsupported: bsxfun of this function; gather first");
  endif
endfunction
