<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <dimensions>
    <dimension><name>X</name><upperBound>1000</upperBound><value>Excluded</value></dimension>
    <dimension><name>Y</name><upperBound>1000</upperBound><value>[5..10)</value></dimension>
    <dimension><name>Z</name><upperBound>10</upperBound><value>[0)</value></dimension>
  </dimensions>
</objectModel>
