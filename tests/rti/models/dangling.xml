<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <interactions>
    <interactionClass><name>HLAinteractionRoot</name>
      <interactionClass><name>Whisper</name>
        <transportation>Pigeon</transportation><order>Receive</order>
      </interactionClass>
    </interactionClass>
  </interactions>
</objectModel>
