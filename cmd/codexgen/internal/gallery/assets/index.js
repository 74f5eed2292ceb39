import { follow, showFaults } from "./live.js";

follow(({ edition, faults }) => {
  if (edition === document.body.dataset.edition) showFaults(faults);
  else location.reload();
});
