## Raises an error in the form that the binding gives them.
function fail (kind, template, varargin)
  error (["switchcl:" kind], "switchcl: %s: %s", kind, sprintf (template, varargin{:}));
endfunction
