local faults = require "spec.support.faults"
local shell = require "spec.support.shell"

-- From the table in the manual: each folder's place in it, and whether it is a binding.
local rank, is_binding = {}, {}
local section = shell.read("docs/contributing/architecture.md"):match "\n## Folders\n(.-)\n## "
for at, folder, job in section:gmatch "()\n| `(%l+)` |([^\n]*)" do
  rank[folder], is_binding[folder] = at, job:find("only `include/`", 1, true) ~= nil
end

local function folder_of(path) return path:match "^[^/]*/([^/]+)/" end

local function may_use(user, used)
  return user == used or rank[used] < rank[user] and not is_binding[used]
end

-- Calls `visit(path, header)` for each #include below those folders.
local function each_include(folders, visit)
  local found = faults.lines("grep -rE '^ *# *include' " .. folders)
  assert(#found > 10)
  for _, line in ipairs(found) do visit(line:match '^(.-): *# *include *["<]?([^">]*)') end
end

-- For each object file, the others that it refers to, each with the name of one such symbol.
local function references()
  local homes, uses, graph = {}, {}, {}
  local objects = "find src -name '*.c' ! -path '*/os/windows*' | "
    .. "sed 's|^src/lua|&/5.4|; s/^src/obj/; s/c$/o/'"
  for _, line in ipairs(faults.lines(("objects=$(%s); cd %s && nm -APg $objects"):format(objects,
    shell.quote(shell.build)))) do
    local path, name, type = line:match "^(obj/%S+): (%S+) (%a)"
    assert(path, line)
    if type == "U" then uses[#uses + 1] = { path = path, name = name } else homes[name] = path end
  end
  assert(#uses > 100)
  for _, use in ipairs(uses) do
    assert(homes[use.name] or not use.name:find "^swcl_", use.name)
    graph[use.path] = graph[use.path] or {}
    if homes[use.name] then graph[use.path][homes[use.name]] = use.name end
  end
  return graph
end

-- One cycle of a graph, as text; nil if it has none.
local function cycle_in(graph)
  local path, places, cleared = {}, {}, {}
  local function from(node)
    if places[node] then return table.concat(path, " -> ", places[node]) .. " -> " .. node end
    if cleared[node] then return nil end
    path[#path + 1], places[node] = node, #path + 1
    for next_node in pairs(graph[node] or {}) do
      local cycle = from(next_node)
      if cycle then return cycle end
    end
    path[#path], places[node], cleared[node] = nil, nil, true
  end
  for node in pairs(graph) do
    local cycle = from(node)
    if cycle then return cycle end
  end
end

describe("the architecture", function()
  it("lists every folder of src that has code", function()
    for _, path in ipairs(faults.lines "find src -name '*.[ch]' -o -name '*.cc'") do
      assert(rank[folder_of(path)], "architecture.md has no row for the folder of " .. path)
    end
    assert.is_true(is_binding.lua)
    assert.is_not_false(is_binding.octave)
  end)

  it("lets a folder include only those above it, and a binding none", function()
    local breaches = {}
    each_include("src", function(path, header)
      local user, used = folder_of(path), header:match "^(%l+)/"
      local allowed = not rank[used] or user == used or may_use(user, used) and not is_binding[user]
      if not allowed or header:find "%.%./" then table.insert(breaches, path .. ": " .. header) end
    end)
    assert.same({}, breaches)
  end)

  it("keeps src out of the public headers and the examples", function()
    each_include("include examples", function(path, header)
      assert(not rank[header:match "^(%l+)/"] and not header:find "%.%./", path .. ": " .. header)
    end)
  end)

  -- A public header declares functions of every layer, so includes alone prove too little.
  it("lets a folder call only those above it", function()
    local breaches = {}
    for user, uses in pairs(references()) do
      for used, name in pairs(uses) do
        if not may_use(folder_of(user), folder_of(used)) then
          breaches[#breaches + 1] = ("%s calls %s of %s"):format(user, name, used)
        end
      end
    end
    assert.same({}, breaches)
  end)

  it("has no cycle of calls between files", function()
    assert.is_nil(cycle_in(references()))
  end)

  it("has no cycle of includes between files", function()
    local includes = {}
    each_include("src", function(path, header)
      includes[path] = includes[path] or {}
      includes[path][header:find "/" and "src/" .. header or path:gsub("[^/]+$", header)] = true
    end)
    assert.is_nil(cycle_in(includes))
  end)

  it("would find a cycle", function()
    local cycle = cycle_in { a = { b = true }, b = { c = true, d = true }, d = { b = true } }
    assert.is_true(cycle == "b -> d -> b" or cycle == "d -> b -> d", cycle)
  end)
end)
