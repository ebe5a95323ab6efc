-- Calls, tables, sorting and strings.
local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end
print(fibonacci(32))

local seed, numbers = 1, {}
for i = 1, 200000 do
  seed = (seed * 1103515245 + 12345) % 2147483648
  numbers[i] = seed
end
table.sort(numbers, function(a, b) return a > b end)
print(numbers[1], numbers[#numbers])

local counts, words = {}, {}
for i = 1, 200000 do
  local word = string.format("w%x", numbers[i] % 5000)
  counts[word] = (counts[word] or 0) + 1
  words[i] = word
end
local text = table.concat(words, " ")
local found = 0
for word in text:gmatch("w%x*a%x*") do found = found + counts[word] end
print(found, #text:gsub("%d+", string.reverse):upper())

local sieve, primes = {}, 0
for i = 2, 2000000 do sieve[i] = true end
for i = 2, 2000000 do
  if sieve[i] then
    primes = primes + 1
    for multiple = i * i, 2000000, i do sieve[multiple] = false end
  end
end
print(primes)
