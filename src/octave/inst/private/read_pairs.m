## Name and value pairs as a struct.  The tuner checks the names.
function options = read_pairs (pairs)
  if (mod (numel (pairs), 2) || ! all (cellfun (@isvarname, pairs(1:2:end))))
    fail ("argument", "options are pairs of a name and a value");
  endif
  options = struct ();
  for i = 1:2:numel (pairs)
    options.(pairs{i}) = pairs{i + 1};
  endfor
endfunction
