## The library's name for the elements of a class.
function name = dtype_name (class_name, is_complex)
  names = struct ("single", "f32", "double", "f64", "logical", "bool", "int8", "i8",
                  "int16", "i16", "int32", "i32", "int64", "i64", "uint8", "u8", "uint16", "u16",
                  "uint32", "u32", "uint64", "u64");
  if (is_complex)
    names = struct ("single", "c64", "double", "c128");
  endif
  if (! (ischar (class_name) && isfield (names, class_name)))
    fail ("argument", "the class must be one of: %s", strjoin (fieldnames (names)'));
  endif
  name = names.(class_name);
endfunction
