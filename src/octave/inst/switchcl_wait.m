## switchcl_wait ()
##
## Wait until every open device has done its work.  Operations return before they
## have run, so call this before toc, or to hear of a kernel's crash at once.
##
## Example:
##   A = gpuArray.rand (16, "single");
##   tic; B = A * A; switchcl_wait (); toc
##
## See also: gather, switchcl_use.

function switchcl_wait ()
  __switchcl__ ("wait");
endfunction
