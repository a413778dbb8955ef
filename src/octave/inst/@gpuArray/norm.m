## N = norm (G, P)
##
## The 1, 2 or Inf norm of a vector, or the 1, Inf or "fro" norm of a matrix.
##
## Example:
##   assert (gather (norm (gpuArray (single ([3 4])))), single (5), 1e-6)

function N = norm (G, p = 2)
  if (! isfloat (G) || ndims (G) > 2)
    error ("switchcl:argument", "switchcl: argument: norm takes a single or double matrix");
  elseif (isempty (G))
    N = zeros (1, "like", double (G));
  elseif (strcmp (p, "fro") || (isvector (G) && isequal (p, 2)))
    N = __switchcl__ ("reduce", "norm", G(:));
  elseif (isequal (p, 1) || isequal (p, Inf) || strcmpi (p, "inf"))
    if (isvector (G))
      G = G(:);
    endif
    sums = sum (abs (G), 2 - isequal (p, 1));
    N = max (sums);  # it passes over NaN, as Octave does for a matrix but in the first sum
    if (! isvector (G))
      sums = sums(1);
    endif
    N += sum (sums(isnan (sums))(:));
  else
    error ("switchcl:unsupported", "switchcl: unsupported: this norm; gather the array first");
  endif
endfunction
