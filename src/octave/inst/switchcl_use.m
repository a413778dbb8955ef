## DEVICE = switchcl_use (RUNTIME, OPTION, VALUE, ...)
## DEVICE = switchcl_use ()
##
## Choose the device for new arrays and kernels, or describe the one in use.  Those
## that exist stay on their own device, and go on working.
##
## RUNTIME is a name from switchcl_runtimes, an .icd file or a library.  "" is the
## default: the one that the variable SWITCHCL_RUNTIME names, or else the best.
## The same runtime with the same options is the same device again.
##
## Options:
##   "remote"   "host:port" of a PoCL server, whose device it is; RUNTIME may be ""
##   "device"   the runtime's device, from 1; by default its best
##   "timeout"  seconds that a wait may take; by default no limit, or 60 if remote
##   "env"      a struct of variables for the driver
##   "isolate"  false loads the driver into Octave, whose life its crash then ends
##
## DEVICE has the fields of a device in switchcl_runtimes, and runtime, path,
## number, isolated, timeout, env and worker, the id of the driver's process.
##
## Example:
##   A = gpuArray (single (1:3));
##   switchcl_use ("pocl", "timeout", 60);
##   B = gpuArray (A);  # a copy on PoCL; A stays where it was
##   assert (gather (A), gather (B))
##
## See also: switchcl_runtimes, switchcl_wait, switchcl_close.

function device = switchcl_use (varargin)
  if (nargin > 0)
    __switchcl__ ("use", varargin{:});
  endif
  if (nargout > 0 || nargin == 0)
    device = __switchcl__ ("device");
  endif
endfunction
