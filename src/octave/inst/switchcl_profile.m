## REPORT = switchcl_profile (F, ARG, ...)
## [REPORT, OUT, ...] = switchcl_profile (F, ARG, ...)
##
## Call F with those arguments, wait for the devices, and report where the time went.
## The report has the device's time, the calls and the bytes of each operation and kernel,
## with the line that called it.  It also shows transfers, hidden copies, compiling and
## waits.  Further outputs are those of F.
##
##   disp (REPORT)        prints a table, with the slowest operation first
##   REPORT.rows          is that table as a struct array
##   REPORT.totals        is a struct of its sums
##   REPORT.save (FILE)   writes a trace in Chrome's JSON format, which Perfetto opens
##
## Example:
##   A = gpuArray.rand (16, "single");
##   report = switchcl_profile (@() gather (A * A));
##   disp (report)
##   assert (report.totals.downloaded, 16 * 16 * 4)
##
## See also: gputimeit, switchcl_wait.

function [report, varargout] = switchcl_profile (f, varargin)
  if (nargin < 1 || ! is_function_handle (f))
    fail ("argument", "switchcl_profile takes a function handle");
  endif
  [report, varargout{1:nargout - 1}] = __switchcl__ ("profile", f, varargin{:});
endfunction
