## fprintf (FILE, TEMPLATE, ...)
##
## Gather the arguments, and write them.
##
## Example:
##   fprintf (stdout, "%d\n", gpuArray (1:2))

function varargout = fprintf (varargin)
  [varargin{:}] = gather (varargin{:});
  [varargout{1:nargout}] = fprintf (varargin{:});
endfunction
