---@meta
--- Structs and shared virtual memory: src/lua/struct*.c.

---@class switchcl.StructField
---@field name string
---@field type string of the field, or of what it points to
---@field pointer boolean
---@field offset integer
---@field shape integer[] empty unless it is an array

---@class switchcl.Struct
---@field name string
---@field source string its typedef, after those of the structs that it uses
---@field size integer
---@field alignment integer
---@field fields switchcl.StructField[]
---@field close fun(self: switchcl.Struct)
---@overload fun(fields: table?): switchcl.StructValue

---@class switchcl.StructValue
---@field type switchcl.Struct
---@field device switchcl.Device? of what it points to
---@field to_table fun(self: switchcl.StructValue): table
---@field to_bytes fun(self: switchcl.StructValue): string
---@field close fun(self: switchcl.StructValue)

---@class switchcl.StructArray
---@field type switchcl.Struct
---@field device switchcl.Device
---@field closed boolean
---@field get fun(self, index: integer): table
---@field set fun(self, index: integer, value: table|switchcl.StructValue): switchcl.StructArray
---@field to_table fun(self): table[]
---@field slice fun(self, range: integer|integer[]): switchcl.StructArray
---@field field fun(self, path: string): switchcl.Array
---@field bytes fun(self): switchcl.Array
---@field address fun(self): integer?
---@field close fun(self)
---@operator len: integer

---@class switchcl.Array
---@field address fun(self: switchcl.Array): integer? nil unless it is in shared virtual memory

---@class switchcl.Device
---@field has_svm boolean
local Device = {}

---@param values integer|(table|switchcl.StructValue)[] a length, or the elements
---@param type switchcl.Struct
---@return switchcl.StructArray
function Device:structs(values, type) end

---@param shape switchcl.Shape
---@param dtype switchcl.Dtype?
---@return switchcl.Array
---@overload fun(self, values: integer|table[], type: switchcl.Struct): switchcl.StructArray
function Device:svm(shape, dtype) end

---@class switchcl.core
---@field struct fun(name: string, fields: string, ...: switchcl.Struct): switchcl.Struct
