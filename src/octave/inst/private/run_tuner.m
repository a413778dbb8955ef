## Runs a job of tuner.lua on the device in use, in a process of its own, and answers its calls to
## the function handles in CALLBACKS.  Ctrl-C or an error ends that process.
function result = run_tuner (job, options, callbacks = {})
  root = fileparts (file_in_loadpath ("__switchcl__.oct"));
  in_use = switchcl_use ();
  device = struct ("runtime", in_use.path, "device", in_use.number, "env", in_use.env);
  request = sprintf ("%s\n%s\n", lua_text (struct ("job", job, "device", device)),
                     lua_text (options));
  words = {"-c", 'exec "$0/bin/lua" -E "$0/share/lua/5.4/tuner.lua" "$0" 3>&1 1>&2', root};
  [to, from, pid] = popen2 ("/bin/sh", words);
  unwind_protect
    send (to, request);
    message = receive (from, pid);
    while (strcmp (message{1}, "call"))
      send (to, [lua_text(callbacks{message{2}}(message{3})) "\n"]);
      message = receive (from, pid);
    endwhile
  unwind_protect_cleanup
    if (is_running (pid))
      kill (pid, SIG ().KILL);  # its workers end with it, and a journal is whole at any time
      waitpid (pid);
    endif
    fclose (to);
    fclose (from);
  end_unwind_protect
  if (strcmp (message{1}, "error"))
    fail (message{2}, "%s", message{3});
  endif
  result = message{2};
endfunction

function send (to, text)
  fputs (to, text);
  fflush (to);
endfunction

function tf = is_running (pid)
  tf = waitpid (pid, WNOHANG ()) == 0;
endfunction

## The pipe does not block, or Octave would not see Ctrl-C.  So its end looks like a silence.
function message = receive (from, pid)
  line = "";
  idle = 0;
  while (isempty (line) || line(end) != "\n")
    was_running = is_running (pid);
    fclear (from);
    part = fgets (from);
    if (ischar (part))
      line = [line part];
    elseif (! was_running)
      fail ("runtime", "the tuner's process ended without an answer");
    elseif (++idle > 50)  # the next call of `where` comes at once, a trial's result does not
      pause (min (idle * 1e-5, 0.05));
    endif
  endwhile
  message = eval (line);
endfunction

## How tuner.lua writes a cell.
function items = list (varargin)
  items = varargin;
endfunction
