<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <objects>
    <objectClass><name>HLAobjectRoot</name>
      <objectClass><name>Depot</name>
        <attribute><name>stock</name><transportation>HLAbestEffort</transportation><order>Receive</order></attribute>
      </objectClass>
    </objectClass>
  </objects>
</objectModel>
