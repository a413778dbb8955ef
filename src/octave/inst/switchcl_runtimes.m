## RUNTIMES = switchcl_runtimes (OPTION, VALUE, ...)
##
## List the OpenCL runtimes, or with no output print them.  Each is tried in a
## process of its own.
##
## RUNTIMES is a struct array with the fields name, path, origin, ok, reason (if it
## is not ok) and devices.  A device has name, vendor, version, driver, platform,
## type, global_memory, local_memory, max_allocation, max_group_size,
## compute_units, clock_mhz, compute_capability, fp64 and unified_memory.
##
## Options:
##   "remote"   "host:port" of a PoCL server, to list in place of the local runtimes
##   "timeout"  seconds that a runtime may take to start; 15 by default
##   "env"      a struct of variables for the drivers
##
## Example:
##   runtimes = switchcl_runtimes ();
##   disp ({runtimes([runtimes.ok]).name})
##
## See also: switchcl_use.

function runtimes = switchcl_runtimes (varargin)
  found = __switchcl__ ("runtimes", varargin{:});
  if (nargout > 0)
    runtimes = found;
    return;
  elseif (isempty (found))
    disp ("No OpenCL runtime was found.  Install your GPU's driver, or PoCL for the CPU.");
  endif
  for i = 1:numel (found)
    printf ("%s (%s)\n", found(i).name, found(i).path);
    if (! found(i).ok)
      printf ("  cannot be used: %s\n", found(i).reason);
    endif
    for number = 1:numel (found(i).devices)
      device = found(i).devices(number);
      printf ("  %d: %s, %s%s\n", number, device.name, device.type,
              merge (device.fp64, "", ", no double"));
    endfor
  endfor
endfunction
