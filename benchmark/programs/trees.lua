-- Builds and drops many binary trees while one large tree stays alive.
local function build(depth)
  if depth == 0 then return {} end
  return {build(depth - 1), build(depth - 1)}
end

local function count(tree)
  if not tree[1] then return 1 end
  return 1 + count(tree[1]) + count(tree[2])
end

local kept = build(16)
for depth = 4, 16, 4 do
  local nodes = 0
  for _ = 1, 1 << (18 - depth) do nodes = nodes + count(build(depth)) end
  print(depth, nodes)
end
print(count(kept))
