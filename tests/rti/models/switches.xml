<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <switches>
    <autoProvide isEnabled="true"/>
    <delaySubscriptionEvaluation isEnabled="true"/>
    <nonRegulatedGrant isEnabled="false"/>
    <automaticResignAction resignAction="UnconditionallyDivestAttributes"/>
  </switches>
</objectModel>
