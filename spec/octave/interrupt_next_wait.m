## Has Ctrl-C come when Octave next sleeps, which it does only to wait for a device or the tuner.
function interrupt_next_wait ()
  script = "while sleep 0.2; grep -q '^State:.[RD]' /proc/%d/status; do :; done; kill -INT %d";
  system (sprintf (script, getpid (), getpid ()), false, "async");
endfunction
