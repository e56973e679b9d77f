<?xml version="1.0"?>
<!DOCTYPE objectModel SYSTEM "hla.dtd" [<!ATTLIST attribute order CDATA "Receive">]>
<objectModel>
<objects><objectClass name="Ship" sharing="Publish"><attribute name="A&amp;B" dataType="Rank" order="TimeStamp" dimensions="X Y"/></objectClass></objects>
<dimensions><dimension name="X" upperBound="10"/><dimension name="Y"/></dimensions>
<switches autoProvide="Enabled"/>
<dataTypes><enumeratedDataTypes><enumeratedData name="Rank" representation="HLAoctet"><enumerator name="A" values="1"/></enumeratedData></enumeratedDataTypes></dataTypes>
</objectModel>
