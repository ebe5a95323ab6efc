-- Counts the ways to place ten queens. It makes no garbage, so the time goes into the interpreter's loop.
local size = 10
local columns, rising, falling = {}, {}, {}
for i = 1, 2 * size do
  columns[i], rising[i], falling[i] = false, false, false
end

local function place(row)
  if row > size then return 1 end
  local count = 0
  for column = 1, size do
    local up, down = row + column, row - column + size
    if not (columns[column] or rising[up] or falling[down]) then
      columns[column], rising[up], falling[down] = true, true, true
      count = count + place(row + 1)
      columns[column], rising[up], falling[down] = false, false, false
    end
  end
  return count
end

for _ = 1, 15 do print(place(1)) end
