local assert = require "luassert"

local expect = {}

-- Asserts that `text` holds each of the plain strings.
function expect.text(text, ...)
  for _, part in ipairs { ... } do assert.matches(part, text, 1, true) end
end

-- Asserts that `action` raises an error of that kind, with each string. Returns its message.
function expect.error(kind, action, ...)
  local ok, message = pcall(action)
  assert(not ok, "expected an error of kind " .. kind)
  assert.matches("^switchcl: " .. kind .. ": ", message)
  expect.text(message, ...)
  return message
end

return expect
