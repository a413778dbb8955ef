## RESULT = switchcl_tune (SOURCE, NAME, OPTION, VALUE, ...)
## TUNINGS = switchcl_tune ("gemm", OPTION, VALUE, ...)
## CHOICE = switchcl_tune ("explain", A, B)
##
## Find the fastest correct configuration of a kernel, or of the matrix product, on
## the device in use.  One that crashes, hangs or is wrong costs only its trial.
##
## For a kernel:
##   "params"     a struct of the values to try, which become defines
##   "launch"     as for switchcl_kernel, or a function of the params that gives one
##   "args"       a cell of the kernel's arguments
##   "where"      a function of the params that says whether they are valid
##   "expect"     a cell of what each argument must become; [] checks nothing
##   "reference"  or a struct with any of source, kernel, params and launch, for a
##                kernel whose results are right
##   "tolerance"  a struct with relative and absolute
##   "start"      params to try first
##   "report"     a file to write: .txt, .csv, .json or .html
##   "defines", "include", "options" and "name" are those of switchcl_kernel.
## RESULT has best, which is empty if no trial was ok, trials, checked, strategy,
## seconds, resumed and summary.  A trial has params, status, time and reason.
##
## For "gemm":
##   "class"      "single", the default, or "double"; with "complex", true
##   "shape"      N, or [M, N, K] for an MxK matrix times a KxN one
##   "backend"    "native" or "clblast"; by default both
## A faster kernel is stored as a record, which later products use in every host.
## TUNINGS has backend, shape, kernel, time, previous_time, is_default, and record
## or else reason.  CHOICE has the kernel for A * B, and the record that chose it.
##
## For both:
##   "budget"     seconds, or a struct with seconds and trials
##   "timeout"    seconds for each build and each launch; 30 by default
##   "strategy"   "exhaustive", "random", "annealing", "bayesian" or "forest"
##   "journal"    a file from which the same call resumes
##   "seed", "jobs" (compilers at once) and "progress" (true or false)
##
## Example:
##   source = "kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }";
##   x = single (1:64);
##   result = switchcl_tune (source, "twice", "params", struct ("WG", [8 16]), ...
##                           "launch", @(p) {64, p.WG}, "args", {gpuArray(x)}, ...
##                           "expect", {2 * x});
##   twice = switchcl_kernel (source, "twice", "defines", result.best.params);
##
## See also: switchcl_kernel.

function result = switchcl_tune (what, varargin)
  if (nargin > 0 && strcmp (what, "gemm"))
    result = tune_gemm (read_pairs (varargin));
  elseif (nargin > 0 && strcmp (what, "explain"))
    result = __switchcl__ ("explain", varargin{:});
  elseif (nargin > 1)
    result = tune_kernel (read_pairs ([{"source", what, "kernel"}, varargin]));
  else
    fail ("argument", "switchcl_tune takes source and a kernel's name, \"gemm\" or \"explain\"");
  endif
endfunction
