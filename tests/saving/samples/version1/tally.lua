local count = 0
return {
  vars = { total = 0 },
  update = function(self)
    count = count + 1
    self.total = count
  end,
}
