## switchcl_close ()
##
## Close every device, which frees its memory and ends its worker.  Its arrays and
## kernels raise switchcl:closed from then on, and new ones go to the default
## device.  Nothing has to be closed before Octave exits.
##
## Example:
##   A = gpuArray (1:3);
##   switchcl_close ();
##   try, gather (A); catch failure, disp (failure.identifier); end
##
## See also: switchcl_use.

function switchcl_close ()
  __switchcl__ ("close");
endfunction
