## C = horzcat (A, B, ...)
## C = [A, B, ...]
##
## Join arrays side by side.  Some may be on the host.
##
## Example:
##   assert (gather ([gpuArray(single (1)), 2]), single ([1 2]))

function C = horzcat (varargin)
  C = join_in_brackets (2, varargin);
endfunction
