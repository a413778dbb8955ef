## Checks that F raises switchcl:KIND, with TEXT in its message.  It prints as same does.
function raises (kind, f, text = "")
  try
    result = f ();
    printf ("DIFFERS %s raised nothing\n", func2str (f));
  catch failure
    if (strcmp (failure.identifier, ["switchcl:" kind])
        && strncmp (failure.message, ["switchcl: " kind ": "], numel (kind) + 12)
        && (isempty (text) || index (failure.message, text)))
      disp ("same");
    else
      printf ("DIFFERS %s raised %s: %s\n", func2str (f), failure.identifier, failure.message);
    endif
  end_try_catch
endfunction
