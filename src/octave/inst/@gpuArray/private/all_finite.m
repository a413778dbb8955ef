## It waits for the device, and also says no if the sum of the elements overflows.
function yes = all_finite (G)
  yes = __switchcl__ ("finite", G);
endfunction
