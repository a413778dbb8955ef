## C = vertcat (A, B, ...)
## C = [A; B; ...]
##
## Join arrays one above another.  Some may be on the host.
##
## Example:
##   assert (gather ([gpuArray(single (1)); 2]), single ([1; 2]))

function C = vertcat (varargin)
  C = join_in_brackets (1, varargin);
endfunction
