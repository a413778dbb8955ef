## VALUE as a Lua expression on one line, for tuner.lua.  A cell or a vector becomes a list, and a
## struct a table.  A struct whose only field is lua__ holds text that is Lua already.
function text = lua_text (value)
  if (ischar (value) && rows (value) <= 1)
    text = ['"' repmat(sprintf('\\%03d', double (value)), ! isempty (value)) '"'];
  elseif (isstruct (value) && isscalar (value) && isfield (value, "lua__"))
    text = value.lua__;
  elseif (isstruct (value) && isscalar (value))
    field = @(name) sprintf ("[%s]=%s", lua_text (name), lua_text (value.(name)));
    text = table_of (field, fieldnames (value));
  elseif (iscell (value))
    text = table_of (@lua_text, value);
  elseif (isgpuarray (value) || ! (isnumeric (value) || islogical (value) || isstruct (value)))
    fail ("argument", "switchcl_tune cannot take a %s there", class (value));
  elseif (! isscalar (value))
    text = lua_text (num2cell (value));
  elseif (islogical (value))
    text = merge (value, "true", "false");
  elseif (iscomplex (value))
    text = lua_text (struct ("re", real (value), "im", imag (value)));
  elseif (isa (value, "uint64") && value > intmax ("int64"))
    text = sprintf ("{unsigned=0x%s}", num2hex (value));
  elseif (isinteger (value))
    text = ["0x" num2hex(int64 (value))];
  elseif (isfinite (value))
    text = sprintf ("%.17g", value);  # a whole number gets no point, and is Lua's integer
  else
    text = merge (isnan (value), "0/0", sprintf ("%d/0", sign (value)));
  endif
endfunction

function text = table_of (spell, items)
  text = ["{" strjoin(cellfun (spell, items(:)', "UniformOutput", false), ",") "}"];
endfunction
