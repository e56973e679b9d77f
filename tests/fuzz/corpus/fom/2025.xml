<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
<objects><objectClass><name>HLAobjectRoot</name><objectClass><name>Ship</name><sharing>Publish</sharing><dimensions><dimension>X</dimension></dimensions>
<directedInteraction><name>Hail</name></directedInteraction>
<attribute><name>Place</name><dataType>Pair</dataType><transportation>Radio</transportation><order>Receive</order></attribute></objectClass></objectClass></objects>
<interactions><interactionClass><name>Hail</name><parameter><name>Words</name><dataType><![CDATA[Text]]></dataType></parameter></interactionClass></interactions>
<dimensions><dimension><name>X</name><upperBound>8</upperBound></dimension></dimensions>
<time><logicalTime><dataType>HLAinteger64Time</dataType></logicalTime></time>
<transportations><transportation><name>Radio</name><reliable>No</reliable></transportation></transportations>
<switches><autoProvide isEnabled="true"/><automaticResignAction resignAction="NoAction"/></switches>
<updateRates><updateRate><name>Slow</name><rate>0.5</rate></updateRate></updateRates>
<dataTypes>
<basicDataRepresentations><basicData><name>Word</name><size>16</size><endian>Little</endian><encoding>unsigned</encoding></basicData></basicDataRepresentations>
<simpleDataTypes><simpleData><name>Speed</name><representation>HLAfloat32BE</representation></simpleData></simpleDataTypes>
<enumeratedDataTypes><enumeratedData><name>Rank</name><representation>HLAoctet</representation><enumerator><name>A</name><value>0</value></enumerator><enumerator><name>B</name><value>1</value><value>2</value></enumerator></enumeratedData></enumeratedDataTypes>
<arrayDataTypes><arrayData><name>Text</name><dataType>HLAASCIIchar</dataType><cardinality>Dynamic</cardinality><encoding>RPRnullTerminatedArray</encoding></arrayData>
<arrayData><name>Pairs</name><dataType>Pair</dataType><cardinality>[1..3]</cardinality><encoding>RPRlengthlessArray</encoding></arrayData>
<arrayData><name>Grid</name><dataType>Word</dataType><cardinality>2,2</cardinality><encoding>HLAfixedArray</encoding></arrayData>
<arrayData><name>Pad</name><encoding>RPRpaddingTo64Array</encoding></arrayData></arrayDataTypes>
<fixedRecordDataTypes><fixedRecordData><name>Pair</name><field><name>a</name><dataType>Speed</dataType></field><field><name>b</name><dataType>Pad</dataType></field></fixedRecordData></fixedRecordDataTypes>
<variantRecordDataTypes><variantRecordData><name>Choice</name><discriminant>rank</discriminant><dataType>Rank</dataType><alternative><enumerator>[A .. B]</enumerator><name>x</name><dataType>HLAunicodeString</dataType></alternative><alternative><enumerator>HLAother</enumerator></alternative><encoding>HLAextendableVariantRecord</encoding></variantRecordData></variantRecordDataTypes>
</dataTypes></objectModel>
