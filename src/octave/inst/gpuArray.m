## G = gpuArray (A)
## G = gpuArray.zeros (M, N, ..., CLASS)
##
## Copy a numeric or logical array to the device in use, or make one there.
##
## Operators, indexing, concatenation, elementwise functions and reductions work on
## G as they do on A, and give a gpuArray.  gather brings one back.  What is not
## supported raises switchcl:unsupported, and never gives another answer.
##
## Beside zeros there are ones, eye, rand, randn, Inf, NaN, true and false.  They
## take "like" and an array in place of CLASS, and zeros (M, N, "like", G) works
## too.  If A is a gpuArray on another device, it is copied across.
##
## Example:
##   A = gpuArray (single ([1 2; 3 4]));
##   B = A' * A + gpuArray.eye (2, "single");
##   assert (gather (B), single ([11 14; 14 21]))
##
## See also: gather, classUnderlying, isgpuarray, switchcl_use, switchcl_kernel.

function G = gpuArray (varargin)
  if (nargin == 1)
    G = __switchcl__ ("upload", varargin{1});
  elseif (nargin == 0)  # gpuArray.zeros (...) calls this first
    for name = {"zeros", "ones", "eye", "rand", "randn", "Inf", "NaN", "true", "false"}
      G.(name{1}) = @(varargin) __switchcl__ ("create", name{1}, varargin{:});
    endfor
    G.inf = G.Inf;
    G.nan = G.NaN;
  else
    fail ("argument", "gpuArray takes one array");
  endif
endfunction
