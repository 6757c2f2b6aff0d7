-- Turns an example's --output into rt.animate's `output` and `video`.
--   orbit.mp4 (or .webm, .gif)   that video, with its frames in orbit-frames/
--   frames/%04d.png              frames alone
--   orbit.png                    frames alone, as orbit-0001.png and so on
return function(path)
  local stem, extension = path:match "^(.*)%.(%w+)$"
  if not stem or path:find "%%%d*d" then
    return path, nil
  end
  stem = stem:gsub("%%", "%%%%")
  if ({ mp4 = true, webm = true, gif = true })[extension:lower()] then
    return stem .. "-frames/%04d.png", path
  end
  return stem .. "-%04d." .. extension, nil
end
