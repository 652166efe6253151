<?xml version="1.0" encoding="UTF-8"?>
<article article-type="research-article">
  <front>
    <article-meta>
      <article-id pub-id-type="doi">10.5555/sample.1</article-id>
      <title-group><article-title>A made-up study of fin regrowth in zebrafish</article-title></title-group>
      <aff>Department of Examples, P.O. Box 208103, Sampletown 06520-8103</aff>
      <abstract><p>This sample article and its awards are invented. Clipped fins regrew in twelve days.</p></abstract>
    </article-meta>
  </front>
  <body>
    <sec>
      <title>Methods</title>
      <p>Fish were kept at 28 °C under animal protocol 2021-0417. Sections were stained with an antibody (catalogue
        no. AB152034) and imaged daily.</p>
    </sec>
  </body>
  <back>
    <ack>
      <title>Acknowledgments</title>
      <p>We thank the aquarium staff. This work was supported by NIH grants 5R01GM123456-03 and T32 HD007654, and by
        the National Science Foundation (IOS-1954321).</p>
    </ack>
  </back>
</article>
