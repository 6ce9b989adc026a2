-- Argo CD opens no string library for this script, so it only compares values.
local status = obj.status
if status == nil or status.observedGeneration ~= obj.metadata.generation or status.conditions == nil then
  return {status = "Progressing", message = "Slipway has not seen this generation yet"}
end
for _, condition in ipairs(status.conditions) do
  if condition.status == "True" then
    if condition.type == "Ready" then
      return {status = "Healthy", message = condition.message}
    elseif condition.type == "Stalled" then
      return {status = "Degraded", message = condition.message}
    elseif condition.type == "Reconciling" then
      return {status = status.phase == "Suspended" and "Suspended" or "Progressing", message = condition.message}
    end
  end
end
return {status = "Progressing", message = "The status has no true condition"}
