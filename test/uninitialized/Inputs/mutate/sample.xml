<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE shelf [
  <!ELEMENT shelf (book | note)*>
  <!ATTLIST book state CDATA "new" id ID #IMPLIED>
  <!ENTITY press "Harbour &amp; Hill">
]>
<shelf xmlns="urn:shelf" xmlns:p="urn:price">
  <!-- Two books and a note. -->
  <book id="b1" p:cost="12.50" by="&press;">Tides &#233; &press;</book>
  <book state="worn"><![CDATA[<raw> text]]></book>
  <?sort by="title"?>
  <note/>
</shelf>
