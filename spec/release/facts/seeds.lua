-- A line for each generator, type and seed: the first and the last elements of a long array.
local cl = require "switchcl"
local keep = require("spec.support.portable").keep

local FLOATS, INTEGERS = "f16 bf16 f32 f64 c64 c128", "i8 i16 i32 i64 u8 u16 u32 u64"
local LENGTH, SHOWN = 100003, 32

-- Each has its types, and then the arguments that come before the type. Oclgrind sorts slowly.
local GENERATORS = {
  { "random", FLOATS .. " " .. INTEGERS .. " bool", LENGTH },
  { "normal", FLOATS, LENGTH },
  { "integers", INTEGERS, 1003, 3, 101 },
  { "permutation", "i32 i64", 103 },
}

local function hex(bytes)
  return (bytes:gsub(".", function(byte) return ("%02x"):format(byte:byte()) end))
end

-- The last bits of a normal double are the C library's, whose logarithm and sine make it.
local function rounded(bytes)
  return ("%.11g,%.11g,%.11g,%.11g"):format(("dddd"):unpack(bytes))
end

return function()
  local device = keep(assert(cl.open "oclgrind"))
  local facts = {}
  for _, row in ipairs(GENERATORS) do
    local generator, types = row[1], row[2]
    for dtype in types:gmatch "%S+" do
      local show = generator == "normal" and (dtype == "f64" or dtype == "c128") and rounded or hex
      for _, seed in ipairs { 0, 1, math.mininteger + 12345 } do
        local arguments = table.move({ dtype, seed }, 1, 2, #row - 1, { table.unpack(row, 3) })
        local bytes = device[generator](device, table.unpack(arguments)):to_bytes()
        facts[#facts + 1] = ("%s %s %d: %s ... %s"):format(generator, dtype, seed,
          show(bytes:sub(1, SHOWN)), show(bytes:sub(-SHOWN)))
      end
    end
  end
  return facts
end
