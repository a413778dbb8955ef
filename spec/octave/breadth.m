## The classes FEW, since each costs a kernel for every operation.  SWITCHCL_SPEC_WIDE lists others,
## with commas between them, or is 1 for all.
function kinds = breadth (few)
  switch (getenv ("SWITCHCL_SPEC_WIDE"))
    case ""
      kinds = few;
    case "1"
      kinds = {"double", "single", "complex double", "complex single", "logical", "int8", ...
               "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"};
    otherwise
      kinds = strsplit (getenv ("SWITCHCL_SPEC_WIDE"), ",");
  endswitch
endfunction
