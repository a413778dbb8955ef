## printf (TEMPLATE, ...)
##
## Gather the arguments, and print them.
##
## Example:
##   printf ("%d\n", gpuArray (1:2))

function varargout = printf (varargin)
  [varargin{:}] = gather (varargin{:});
  [varargout{1:nargout}] = printf (varargin{:});
endfunction
