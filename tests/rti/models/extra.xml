<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <objects>
    <objectClass><name>HLAobjectRoot</name>
      <objectClass><name>Vehicle</name>
        <attribute><name>colour</name><transportation>HLAreliable</transportation><order>TimeStamp</order></attribute>
      </objectClass>
      <objectClass><name>Ship</name>
        <attribute><name>draught</name><transportation>HLAreliable</transportation><order>TimeStamp</order></attribute>
      </objectClass>
    </objectClass>
  </objects>
</objectModel>
