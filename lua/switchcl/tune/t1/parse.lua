--- Parses the part of Python's expressions that T1 files use. docs/formats.md lists it.
local MAX_DEPTH = 64

--- The operands are at 1, 2 and so on. A chain such as `a + b - c` is one node, so that the depth
--- of a tree is bounded by the nesting of its text.
---@class switchcl.Node
---@field kind string
---@field value any of a constant
---@field name string? of a name, a function or a comprehension's variable
---@field operators string[]? of a chain; operators[i] stands before operand i
---@field size integer? how many tokens a comprehension has
---@field [integer] switchcl.Node

---@class switchcl.Parser
---@field tokens string[]
---@field at integer
---@field depth integer
---@field fail fun(format: string, ...: any)
local Parser = {}
Parser.__index = Parser

local function set(words)
  local members = {}
  for word in words:gmatch "%S+" do members[word] = true end
  return members
end

local TOKENS = { "^math%.[A-Za-z_][A-Za-z0-9_]*", "^[A-Za-z_][A-Za-z0-9_]*",
  "^%d+%.?%d*[eE][+-]?%d+", "^%.%d+[eE][+-]?%d+", "^0[xX]%x+", "^%d+%.?%d*", "^%.%d+",
  "^'[^'\\\n]*'", '^"[^"\\\n]*"', "^%*%*", "^//", "^<<", "^>>", "^[<>=!]=", "^[][()<>,+*/%%&|^~-]" }
local KEYWORDS = set "and or not in if else for lambda is import"
local CONSTANTS = { True = 1.0, False = 0.0 }
local UNARY = set "- + ~"
-- From the loosest to the tightest. `not` has a level of its own.
local LEVELS = { { "logic", set "or" }, { "logic", set "and" }, { "not" },
  { "comparison", set "< <= > >= == != in not" }, { "arithmetic", set "|" },
  { "arithmetic", set "^" }, { "arithmetic", set "&" }, { "arithmetic", set "<< >>" },
  { "arithmetic", set "+ -" }, { "arithmetic", set "* / // %" } }

---@param source string
---@param fail function
---@return string[]
local function tokenize(source, fail)
  local tokens, at = {}, source:find "%S"
  while at do
    local token
    for _, pattern in ipairs(TOKENS) do token = token or source:match(pattern, at) end
    if not token then fail("cannot read '%s'", source:sub(at, at + 11)) end
    tokens[#tokens + 1], at = token, source:find("%S", at + #token)
  end
  return tokens
end

--- tonumber wants the locale's decimal point on some Luas, so the point moves into the exponent.
---@param token string
---@return number?
local function to_number(token)
  if token:find "^0[xX]" then return tonumber(token .. "p0") end
  local whole, fraction, exponent = token:match "^(%d*)%.?(%d*)[eE]?(.*)$"
  local power = math.max(-9999, math.min(9999, tonumber(exponent) or 0)) - #fraction
  return tonumber(("%s%se%d"):format(whole, fraction, power))
end

---@param token string
---@return boolean
function Parser:accept(token)
  if self.tokens[self.at] ~= token then return false end
  self.at = self.at + 1
  return true
end

---@param wanted string
function Parser:complain(wanted)
  local found = self.tokens[self.at]
  self.fail("expected %s, found %s", wanted, found and "'" .. found:sub(1, 40) .. "'" or "the end")
end

---@param token string
function Parser:expect(token)
  if not self:accept(token) then self:complain("'" .. token .. "'") end
end

---@param rule function
---@param ... any
---@return switchcl.Node
function Parser:nested(rule, ...)
  self.depth = self.depth + 1
  if self.depth > MAX_DEPTH then self.fail("it nests over %d deep", MAX_DEPTH) end
  local node = rule(self, ...)
  self.depth = self.depth - 1
  return node
end

---@return string?
function Parser:name()
  local token = self.tokens[self.at] or ""
  if not token:find "^[A-Za-z_]" or KEYWORDS[token] then return nil end
  self.at = self.at + 1
  return token
end

--- What follows an opening bracket: a list or a comprehension.
---@param closer string
---@return switchcl.Node, boolean is_alone whether it is one item with no comma
function Parser:items(closer)
  local node, began = { kind = "list" }, self.at
  while not self:accept(closer) do
    node[#node + 1] = self:nested(self.expression)
    if #node == 1 and self:accept "for" then
      node.kind, node.name = "comprehension", self:name() or self:complain "a name"
      self:expect "in"
      node[2] = self:nested(self.level, 1)
      node[3] = self:accept "if" and self:nested(self.level, 1) or nil
      node.size = self.at - began
      self:expect(closer)
      break
    elseif not self:accept "," then
      self:expect(closer)
      return node, #node == 1
    end
  end
  return node, false
end

---@return switchcl.Node
function Parser:atom()
  local token = self.tokens[self.at] or ""
  if self:accept "[" then return (self:items "]") end
  if self:accept "(" then
    local node, is_alone = self:items ")"
    return is_alone and node[1] or node
  end
  local value = CONSTANTS[token] or token:find "^['\"]" and token:sub(2, -2)
    or token:find "^[%d.]" and (to_number(token) or math.huge)
  if value then
    if value == math.huge or token:find "^%d+$" and value >= 2 ^ 53 then
      self.fail("the number %s is too large", token:sub(1, 40))
    end
    self.at = self.at + 1
    return { kind = "constant", value = value }
  end
  local name = self:name() or self:complain "a value"
  if not self:accept "(" then return { kind = "name", name = name } end
  local node = self:items ")"
  if node.kind == "comprehension" then return { kind = "call", name = name, node } end
  node.kind, node.name = "call", name
  return node
end

---@return switchcl.Node
function Parser:factor()
  local sign = self.tokens[self.at]
  if UNARY[sign] and self:accept(sign) then
    return { kind = "unary", name = sign, self:nested(self.factor) }
  end
  local node = self:atom()
  if self.tokens[self.at] == "[" then node = { kind = "subscript", node } end
  while self:accept "[" do
    node[#node + 1] = self:nested(self.expression)
    self:expect "]"
  end
  if not self:accept "**" then return node end
  return { kind = "arithmetic", operators = { [2] = "**" }, node, self:nested(self.factor) }
end

---@param number integer in LEVELS
---@return switchcl.Node
function Parser:level(number)
  if number > #LEVELS then return self:factor() end
  local kind, operators = LEVELS[number][1], LEVELS[number][2]
  if kind == "not" and self:accept "not" then
    return { kind = "unary", name = "not", self:nested(self.level, number) }
  end
  local node = { kind = kind, operators = {}, self:level(number + 1) }
  while operators and operators[self.tokens[self.at]] do
    local operator = self.tokens[self.at]
    self.at = self.at + 1
    if operator == "not" then self:expect "in" end
    node.operators[#node + 1] = operator == "not" and "not in" or operator
    node[#node + 1] = self:level(number + 1)
  end
  return #node > 1 and node or node[1]
end

---@return switchcl.Node
function Parser:expression()
  local node = self:level(1)
  if not self:accept "if" then return node end
  local condition = self:level(1)
  self:expect "else"
  return { kind = "choice", condition, node, self:nested(self.expression) }
end

---@param source string
---@param fail fun(format: string, ...: any) raises an error
---@return switchcl.Node
return function(source, fail)
  local parser = setmetatable({ tokens = tokenize(source, fail), at = 1, depth = 0, fail = fail },
    Parser)
  local node = parser:expression()
  if parser.tokens[parser.at] == "," then node = { kind = "list", node } end -- a bare tuple
  while parser:accept "," and parser.tokens[parser.at] do node[#node + 1] = parser:expression() end
  if parser.tokens[parser.at] then parser:complain "the end" end
  return node
end
