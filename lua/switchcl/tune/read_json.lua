local errors = require "switchcl.errors"
local json = require "dkjson"
local read_file = require "switchcl.read_file"

local MAX_MEBIBYTES, MAX_DEPTH = 16, 16

--- The JSON object in a file that another tool wrote.
---@param path string
---@param null any what stands for null
---@return table
return function(path, null)
  local contents, depth = read_file(path, MAX_MEBIBYTES):gsub("^\239\187\191", ""), 0
  for bracket in contents:gsub("\\.", ""):gsub('"[^"]*"', ""):gmatch "[][{}]" do -- dkjson recurses
    depth = math.max(depth + (bracket:find "[[{]" and 1 or -1), 0)
    if depth > MAX_DEPTH then errors.raise("argument", "%s nests over %d deep", path, MAX_DEPTH) end
  end
  local _, value, rest, why = pcall(json.decode, contents, 1, null)
  if type(value) == "table" and contents:find("%S", rest) then why = "more follows its end" end
  if type(value) ~= "table" or why then
    errors.raise("argument", "%s is not a JSON object in UTF-8%s", path, why and ": " .. why or "")
  end
  return value --[[@as table]]
end
