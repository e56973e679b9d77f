<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <switches>
    <advisoriesUseKnownClass isEnabled="true"/>
    <allowRelaxedDDM isEnabled="true"/>
  </switches>
</objectModel>
