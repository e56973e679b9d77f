<?xml version="1.0" encoding="UTF-8"?>
<!-- Merged before main.xml, this changes a handle of every kind. -->
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <objects>
    <objectClass><name>HLAobjectRoot</name>
      <objectClass><name>Bridge</name><attribute><name>span</name></attribute></objectClass>
      <objectClass><name>Vehicle</name><attribute><name>plate</name></attribute></objectClass>
    </objectClass>
  </objects>
  <interactions>
    <interactionClass><name>HLAinteractionRoot</name>
      <interactionClass><name>Toll</name><parameter><name>fee</name></parameter></interactionClass>
    </interactionClass>
  </interactions>
  <dimensions>
    <dimension><name>Y</name><upperBound>1000</upperBound></dimension>
  </dimensions>
  <transportations>
    <transportation><name>Post</name><reliable>Yes</reliable></transportation>
  </transportations>
  <updateRates>
    <updateRate><name>Brisk</name><rate>5</rate></updateRate>
  </updateRates>
</objectModel>
